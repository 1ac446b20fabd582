#include "scrape.h"

#include "ws.h"

#include <stdio.h>

const char *scrape_fetch(test_server *test, const char *head) {
    wire *client = test_server_open(test, 0);
    wire_write(client, head, strlen(head));
    wire_write(client, "\r\n", 2);
    while (wire_receive(client) &&
           !memmem(client->in.data, client->in.size, WS_ACCEPT "\r\n", sizeof WS_ACCEPT + 1))
        continue;
    *buffer_reserve(&client->in, 1) = '\0';
    return (const char *)client->in.data;
}

const char *scrape_metrics(test_server *test) {
    const char *response = scrape_fetch(test, "GET /metrics HTTP/1.1\r\nHost: localhost\r\n");
    assert_contains(response, "HTTP/1.1 200 OK\r\nContent-Type: text/plain; version=0.0.4");
    return strstr(response, "\r\n\r\n") + 4;
}

double scrape_value(const char *metrics, const char *series) {
    char start[256];
    snprintf(start, sizeof start, "\n%s ", series);
    const char *line = strstr(metrics, start);
    require(line, "there is no %s", series);
    return strtod(line + strlen(start), NULL);
}
