detent_tests(LINK test_level PkgConfig::zlib PkgConfig::zstd)
