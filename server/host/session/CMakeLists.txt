detent_layer(host_session PUBLIC host_room PRIVATE host_http scenes)
