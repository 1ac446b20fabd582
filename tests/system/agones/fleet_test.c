// The manifests in deploy/agones agree with each other, with the image and with the real server.

#include "agones_server.h"
#include "pattern.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>

#define POD_SPEC "spec template spec template spec"
#define CONTAINER POD_SPEC " containers 0"

static json_t *load(const char *name) {
    char path[512];
    snprintf(path, sizeof path, SOURCE_DIR "/deploy/agones/%s.yaml", name);
    outcome result =
        child_run(ARGS(PYTHON_PATH, "-c",
                       "import json, sys, yaml; print(json.dumps(yaml.safe_load(open(sys.argv[1]))))"),
                  ARGS(path));
    outcome_expect(&result, 0);
    json_t *manifest = json_loads(result.out, 0, NULL);
    outcome_free(&result);
    return manifest;
}

// The path is keys and indices, with spaces between.
static json_t *at(json_t *value, const char *path) {
    for (const char *step = path; *step; step += strspn(step, " ")) {
        size_t size = strcspn(step, " ");
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_getn(value, step, size);
        require(value, "nothing at: %s", path);
        step += size;
    }
    return value;
}

static const char *text_at(json_t *value, const char *path) {
    const char *text = json_string_value(at(value, path));
    require(text, "not a string: %s", path);
    return text;
}

static json_int_t number_at(json_t *value, const char *path) {
    require(json_is_integer(at(value, path)), "not a whole number: %s", path);
    return json_integer_value(at(value, path));
}

static const char *variable(json_t *fleet, const char *name) {
    size_t i;
    json_t *each;
    json_array_foreach (at(fleet, CONTAINER " env"), i, each) {
        if (strcmp(text_at(each, "name"), name) == 0)
            return text_at(each, "value");
    }
    require(false, "the fleet does not set %s", name);
}

static void the_autoscaler_and_the_allocation_name_the_fleet(void **state) {
    (void)state;
    json_t *fleet = load("fleet"), *autoscaler = load("autoscaler"), *allocation = load("allocation");
    const char *name = text_at(fleet, "metadata name");
    assert_string_equal(text_at(autoscaler, "spec fleetName"), name);
    assert_string_equal(text_at(allocation, "spec selectors 0 matchLabels agones.dev/fleet"), name);
    json_t *buffer_policy = at(autoscaler, "spec policy buffer");
    assert_in_range(number_at(fleet, "spec replicas"), number_at(buffer_policy, "minReplicas"),
                    number_at(buffer_policy, "maxReplicas"));
    assert_in_range(number_at(buffer_policy, "bufferSize"), 1, number_at(buffer_policy, "minReplicas"));
    pattern_require("'apiVersion': 'agones.dev/v1', 'kind': 'Fleet'", fleet);
    pattern_require("'apiVersion': 'autoscaling.agones.dev/v1', 'kind': 'FleetAutoscaler'", autoscaler);
    pattern_require("'apiVersion': 'allocation.agones.dev/v1', 'kind': 'GameServerAllocation'", allocation);
}

static void the_pod_fits_the_server_that_it_runs(void **state) {
    (void)state;
    enum { FAREWELL_SECONDS = 5 }; // the longest that the server waits for Agones after a drain
    json_t *fleet = load("fleet"), *port = at(fleet, "spec template spec ports 0");
    char expected[256];
    snprintf(expected, sizeof expected, "0.0.0.0:%lld", number_at(port, "containerPort"));
    assert_string_equal(variable(fleet, "DETENT_LISTEN"), expected);
    assert_string_equal(text_at(port, "protocol"), "TCP");
    assert_true(number_at(fleet, POD_SPEC " terminationGracePeriodSeconds") >
                strtol(variable(fleet, "DETENT_DRAIN_TIMEOUT"), NULL, 10) + FAREWELL_SECONDS);
    assert_true(number_at(fleet, "spec template spec health periodSeconds") >= 2);
    assert_string_equal(strrchr(text_at(fleet, CONTAINER " image"), ':'), ":" DETENT_VERSION);

    json_t *mount = at(fleet, CONTAINER " volumeMounts 0"), *volume = at(fleet, POD_SPEC " volumes 0");
    assert_string_equal(text_at(mount, "name"), text_at(volume, "name"));
    snprintf(expected, sizeof expected, "%s/%s", text_at(mount, "mountPath"),
             text_at(volume, "secret items 0 path"));
    assert_string_equal(variable(fleet, "DETENT_SECRET_FILE"), expected);
    assert_int_equal(number_at(volume, "secret defaultMode"), 0440); // for the pod's fsGroup

    json_t *identity = at(fleet, POD_SPEC " securityContext");
    assert_true(json_is_true(at(identity, "runAsNonRoot")));
    snprintf(expected, sizeof expected, "USER %lld:%lld", number_at(identity, "runAsUser"),
             number_at(identity, "fsGroup"));
    const char *dockerfile = SOURCE_DIR "/deploy/Dockerfile";
    outcome found = child_run(ARGS("grep", "-x", expected, dockerfile), NULL);
    outcome_expect(&found, 0);
    outcome_free(&found);
    json_decref(fleet);
}

// The server ignores a variable that it does not know, so each is looked for among its flags.
static void export_variables(json_t *fleet) {
    outcome help = child_run(ARGS(DETENTD_PATH, "--help"), NULL);
    size_t i;
    json_t *each;
    json_array_foreach (at(fleet, CONTAINER " env"), i, each) {
        const char *name = text_at(each, "name");
        require(strncmp(name, "DETENT_", strlen("DETENT_")) == 0, "%s is not the server's", name);
        char flag[64];
        snprintf(flag, sizeof flag, "  --%s ", name + strlen("DETENT_"));
        for (char *letter = flag; *letter; letter++)
            *letter = (char)(*letter == '_' ? '-' : tolower(*letter));
        assert_contains(help.out, flag);
        setenv(name, text_at(each, "value"), true);
    }
    outcome_free(&help);
}

// Only the address and the secret's path differ from the fleet's.
static void the_fleets_server_plays_the_allocations_match(void **state) {
    agones_server *test = *state;
    json_t *fleet = load("fleet"), *allocation = load("allocation");
    json_t *annotations = at(allocation, "spec metadata annotations");
    scratch secret = scratch_create("secret", SERVER_SECRET);
    export_variables(fleet);
    setenv("DETENT_SECRET_FILE", secret.path, true);
    agones_server_start_ready(test, NULL);
    wire_ask(&test->backend, "'hello': {'protocolVersion': 1, 'token': '%s'}",
             token_for("backend", "rules", "").text);

    char *members = json_dumps(annotations, JSON_EMBED);
    sidecar_allocate(&test->sidecar, "%s", members);
    agones_server_await_log(test, "created for the allocation");
    const char *world = text_at(annotations, "detent/world");
    wire_ask(&test->backend, "'world': '%s', 'join': {'takeSeat': true}", world);
    child_signal(&test->server.process, SIGTERM);
    agones_server_await_log(test, "draining");
    wire_ask(&test->backend, "'world': '%s', 'destroyWorld': {}", world);
    agones_server_expect_shutdown(test, "the last world has ended");

    free(members);
    scratch_remove(&secret);
    json_decref(fleet);
    json_decref(allocation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_autoscaler_and_the_allocation_name_the_fleet),
        cmocka_unit_test(the_pod_fits_the_server_that_it_runs),
        AGONES_TEST(the_fleets_server_plays_the_allocations_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
