// A world with rules, driven in process. The rules' file is "test.lua".
//
// It has no gravity. Its bodies, by id, are the seat "ship" at the origin, and "rock", 3 m to its right.
// Its prefab "bullet" lives for 60 ticks, or until it hits.

#pragma once

#include "rules.h"
#include "test_world.h"

// Returns NULL and the fault if the rules are refused.
sim *test_rules_try_create(const char *source, fault *why);
sim *test_rules_create(const char *source);

bool test_rules_replace(sim *world, const char *source, fault *why);

// Fails if the world faults.
void test_rules_step(sim *world, int ticks);

// Steps until the world faults, and returns the message, which lasts until the events are cleared.
const char *test_rules_await_fault(sim *world);

// Runs statements, such as assertions, as the `on.start` of a world of their own.
void test_rules_check(const char *statements);

// Returns a world that has been restored from this one's checkpoint file.
sim *test_rules_restored(const sim *world);

// Fails unless the world's properties are this JSON, with ' in place of " and no spaces.
void test_rules_expect(const sim *world, const char *properties);
