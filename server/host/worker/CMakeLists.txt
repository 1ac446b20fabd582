detent_layer(host_worker PUBLIC host_admission log net_transport store Threads::Threads)
