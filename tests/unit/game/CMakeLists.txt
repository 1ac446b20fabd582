detent_tests(LINK proto_json rules test_world)
