detent_layer(control_vehicle PUBLIC control)
