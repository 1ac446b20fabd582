#include "auth_server.h"

#include <stdio.h>

token auth_server_mint(const auth_server *self, const char *const options[]) {
    outcome result = child_run(ARGS(DETENT_PATH, "token", "--secret-file", self->secret.path), options);
    outcome_expect(&result, 0);
    token minted;
    snprintf(minted.text, sizeof minted.text, "%.*s", (int)strcspn(result.out, "\n"), result.out);
    outcome_free(&result);
    return minted;
}

void auth_server_start(auth_server *self, const char *const options[]) {
    self->secret = scratch_create("secret", "a secret that only these tests know of\n");
    self->backend_token = auth_server_mint(self, ARGS("--role", "backend"));
    self->player_token = auth_server_mint(self, ARGS("--role", "player", "--world", "yard", "--sub", "ann"));
    const char *words[16] = {"--secret-file", self->secret.path};
    for (size_t i = 0; options && options[i]; i++)
        words[2 + i] = options[i];
    server_process_start(&self->server, words);
    self->backend =
        detent_connect(&(detent_options){.address = self->server.address, .token = self->backend_token.text});
    test_client_create_yard(self->backend);
}

void auth_server_stop(auth_server *self) {
    detent_close(self->backend);
    server_process_stop(&self->server);
    scratch_remove(&self->secret);
}

int auth_server_teardown(void **state) {
    auth_server_stop(*state);
    free(*state);
    return 0;
}

detent_client *auth_server_seat(const auth_server *self, detent_options options) {
    options.address = options.address ? options.address : self->server.address;
    options.token = options.token ? options.token : self->player_token.text;
    detent_client *client = detent_connect(&options);
    reply_to(client, detent_join(client, "yard", &(detent_join_options){.take_seat = true, .plain = true}));
    return client;
}
