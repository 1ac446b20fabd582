detent_layer(test_client PUBLIC libdetent relay test_process PRIVATE PkgConfig::openssl Threads::Threads)
