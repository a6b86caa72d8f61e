#include "server/net/cipher.h"

enum { HANDSHAKE_RECORD = 22, PIECE_BYTES_MAX = 128 << 10 };

static ssize_t read_sealed(void *context, void *buffer, size_t capacity) {
    ll_inbox *sealed = &((ll_cipher *)context)->sealed;
    ll_span content = ll_inbox_content(sealed);
    if (!content.size) return sealed->ended ? LL_READ_ENDED : LL_READ_LATER;
    size_t size = content.size < capacity ? content.size : capacity;
    memcpy(buffer, content.data, size);
    sealed->start += size;
    return (ssize_t)size;
}

static bool write_sealed(void *context, const void *data, size_t size) {
    ll_text_append(((ll_cipher *)context)->wire, data, size);
    return true;
}

ll_cipher *ll_cipher_create(ll_tls *tls, ll_text *wire) {
    ll_cipher *cipher = ll_alloc(sizeof *cipher);
    cipher->channel = ll_channel_open(tls, &(ll_transport){cipher, read_sealed, write_sealed});
    cipher->wire = wire;
    return cipher;
}

void ll_cipher_destroy(ll_cipher *cipher) {
    if (!cipher) return;
    ll_channel_close(cipher->channel);
    ll_text_free(&cipher->unsent);
    ll_free(cipher);
}

bool ll_cipher_hears_plain_text(ll_cipher *cipher) {
    ll_span first = ll_inbox_content(&cipher->sealed);
    if (cipher->greeted || !first.size) return false;
    cipher->greeted = true;
    return first.data[0] != HANDSHAKE_RECORD;
}

bool ll_cipher_decrypt(ll_cipher *cipher, ll_inbox *input) {
    ssize_t count = ll_channel_read(cipher->channel, input->bytes, sizeof input->bytes);
    input->start = 0;
    input->end = count > 0 ? (size_t)count : 0;
    input->ended = count == LL_READ_ENDED;
    return count != LL_READ_FAILED;
}

size_t ll_cipher_backlog(const ll_cipher *cipher) {
    return cipher->unsent.size - cipher->taken;
}

/* Only once half is spent, so that a long message is not moved for each of its pieces. */
static void forget_taken(ll_cipher *cipher) {
    ll_text *unsent = &cipher->unsent;
    size_t left = ll_cipher_backlog(cipher);
    if (cipher->taken < left) return;
    memmove(unsent->data, unsent->data + cipher->taken, left);
    ll_text_truncate(unsent, left);
    cipher->taken = 0;
    if (!left && unsent->capacity > PIECE_BYTES_MAX) ll_text_free(unsent);
}

bool ll_cipher_encrypt(ll_cipher *cipher, bool ending) {
    size_t size = ll_cipher_backlog(cipher);
    if (size > PIECE_BYTES_MAX) size = PIECE_BYTES_MAX;
    if (size > 0) {
        if (!ll_channel_write(cipher->channel, cipher->unsent.data + cipher->taken, size))
            return false;
        cipher->taken += size;
        forget_taken(cipher);
    }
    if (ending && !ll_cipher_backlog(cipher) && !cipher->said_goodbye) {
        cipher->said_goodbye = true;
        ll_channel_say_goodbye(cipher->channel);
    }
    return true;
}
