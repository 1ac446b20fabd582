detent_layer(host_admission PUBLIC net Threads::Threads)
