detent_layer(host_reply PUBLIC host_worker)
