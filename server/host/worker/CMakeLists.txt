detent_layer(host_worker PUBLIC log net_transport store Threads::Threads)
