detent_tests(LINK proto_json test_rules)
