detent_layer(test_agones PUBLIC test_server PRIVATE ${HTTP_PARSER})
