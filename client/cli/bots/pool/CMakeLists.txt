detent_layer(cli_bot_pool PUBLIC cli_bot_script cli_verbs PkgConfig::uv PRIVATE libdetent_predict_static)
