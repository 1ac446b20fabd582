detent_layer(agones PUBLIC host PkgConfig::jansson PRIVATE net_http scenes)
