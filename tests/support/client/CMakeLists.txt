detent_layer(test_client PUBLIC libdetent test_process PRIVATE PkgConfig::openssl Threads::Threads)
