detent_layer(host_http PUBLIC host_room PRIVATE net_http page)
