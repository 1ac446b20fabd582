add_subdirectory(format)
detent_layer(store PUBLIC store_format PkgConfig::uv PRIVATE log)
