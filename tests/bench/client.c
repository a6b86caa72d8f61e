#include "tests/bench/client.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/bench/bench.h"

enum { READ_BYTES = 64 << 10, FINAL_TEXT = 0x81, MASKED = 0x80, SIZE_16 = 126, SIZE_64 = 127 };

client client_connect(uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    client client = {.socket = socket(AF_INET, SOCK_STREAM, 0)};
    if (connect(client.socket, (struct sockaddr *)&address, sizeof address) != 0)
        bench_fail("cannot connect: %s", strerror(errno));
    setsockopt(client.socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return client;
}

void client_close(client *client) {
    close(client->socket);
    ll_text_free(&client->input);
}

void client_send(const client *client, const ll_text *bytes) {
    if (send(client->socket, bytes->data, bytes->size, MSG_NOSIGNAL) != (ssize_t)bytes->size)
        bench_fail("cannot send: %s", strerror(errno));
}

/* Returns the first `size` bytes that are not yet taken, reading until they are there. */
static const unsigned char *await(client *client, size_t size) {
    ll_text *input = &client->input;
    while (input->size - client->taken < size) {
        size_t kept = input->size - client->taken;
        if (client->taken) memmove(input->data, input->data + client->taken, kept);
        client->taken = 0;
        ll_text_truncate(input, kept);
        ssize_t got = recv(client->socket, ll_text_extend(input, READ_BYTES), READ_BYTES, 0);
        if (got <= 0) bench_fail("the server closed a connection");
        ll_text_truncate(input, kept + (size_t)got);
    }
    return (const unsigned char *)input->data + client->taken;
}

client client_open(uint16_t port) {
    client client = client_connect(port);
    ll_text request = {0};
    ll_text_printf(&request,
                   "GET /ws HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nUpgrade: websocket\r\n"
                   "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                   "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                   port);
    client_send(&client, &request);
    ll_text_free(&request);
    while (!strstr((const char *)await(&client, client.input.size + 1), "\r\n\r\n")) {
    }
    if (!strstr(client.input.data, " 101 ")) bench_fail("no WebSocket: %s", client.input.data);
    client.taken = client.input.size;
    return client;
}

/* The mask is all zeros, which leaves the payload as it is. */
void client_frame(const char *method, const char *params, ll_text *out) {
    size_t start = out->size;
    ll_text_append(out, (unsigned char[8]){FINAL_TEXT, MASKED | SIZE_16}, 8);
    ll_text_printf(out, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":%s}", method,
                   params);
    size_t size = out->size - start - 8;
    if (size > UINT16_MAX) bench_fail("a request is too long");
    if (size >= SIZE_16) {
        memcpy(out->data + start + 2, &(uint16_t){htons((uint16_t)size)}, 2);
        return;
    }
    out->data[start + 1] = (char)(MASKED | size);
    memmove(out->data + start + 2, out->data + start + 4, size + 4);
    ll_text_truncate(out, out->size - 2);
}

ll_span client_receive(client *client) {
    const unsigned char *head = await(client, 2);
    size_t size = head[1] & ~MASKED, mask_bytes = head[1] & MASKED ? 4 : 0;
    size_t size_bytes = size == SIZE_64 ? 8 : size == SIZE_16 ? 2 : 0;
    head = await(client, 2 + size_bytes);
    for (size_t i = 0; i < size_bytes; i++)
        size = (i ? size << 8 : 0) | head[2 + i];
    size_t head_bytes = 2 + size_bytes + mask_bytes;
    const char *payload = (const char *)await(client, head_bytes + size) + head_bytes;
    client->taken += head_bytes + size;
    return (ll_span){payload, size};
}

cJSON *client_call(client *client, const char *method, const char *params) {
    ll_text frame = {0};
    client_frame(method, params, &frame);
    client_send(client, &frame);
    ll_text_free(&frame);
    for (;;) {
        ll_span message = client_receive(client);
        cJSON *reply = ll_json_parse_valid(message, LL_JSON_LONG_LITERALS);
        if (ll_json_member(reply, "error"))
            bench_fail("%s: %.*s", method, (int)message.size, message.data);
        cJSON *result = cJSON_DetachItemFromObject(reply, "result");
        cJSON_Delete(reply);
        if (result) return result;
    }
}

double client_tick_seconds(client *client, const char *measure, const char *figure, int ticks) {
    ll_text params = {0};
    if (ticks) ll_text_printf(&params, "{\"ticks\":%d}", ticks);
    cJSON *timings = client_call(client, "play.timings", ticks ? params.data : "{}");
    double milliseconds =
        cJSON_GetNumberValue(ll_json_member(ll_json_member(timings, measure), figure));
    cJSON_Delete(timings);
    ll_text_free(&params);
    return milliseconds / 1000;
}
