detent_layer(host_room PUBLIC host_member rules PRIVATE replicate_find)
