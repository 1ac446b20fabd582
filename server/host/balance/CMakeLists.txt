detent_layer(host_balance PUBLIC host_session)
