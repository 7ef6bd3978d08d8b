#include "server/host/member/ticket.h"

#include <endian.h>
#include <sodium.h>
#include <stdio.h>

/* The nonce and the expiry, big-endian, and then their keyed hash. */
enum {
    NONCE_SIZE = 8,
    BODY_SIZE = NONCE_SIZE + 4,
    HASH_SIZE = 16,
    TICKET_BYTES = BODY_SIZE + HASH_SIZE
};
_Static_assert(TICKET_TEXT_SIZE == 2 * TICKET_BYTES + 1, "a ticket is written in hex");

/* The subject is a party's code or an address, and neither can pass for the other. */
static void sign(TicketKey key, const uint8_t body[BODY_SIZE], const char *subject,
                 uint8_t hash[HASH_SIZE]) {
    static const uint8_t PURPOSE[] = "ratsnake hub ticket";
    uint8_t secret[crypto_generichash_KEYBYTES];
    crypto_generichash(secret, sizeof secret, (const uint8_t *)key.token, strlen(key.token),
                       PURPOSE, sizeof PURPOSE - 1);
    crypto_generichash_state state;
    crypto_generichash_init(&state, secret, sizeof secret, HASH_SIZE);
    crypto_generichash_update(&state, key.run.bytes, sizeof key.run.bytes);
    crypto_generichash_update(&state, body, BODY_SIZE);
    crypto_generichash_update(&state, (const uint8_t *)subject, strlen(subject));
    crypto_generichash_final(&state, hash, HASH_SIZE);
}

void ticket_write(TicketKey key, Ticket ticket, const char *party, char text[TICKET_TEXT_SIZE]) {
    uint8_t bytes[TICKET_BYTES];
    memcpy(bytes, &(uint64_t){htobe64(ticket.nonce)}, NONCE_SIZE);
    memcpy(bytes + NONCE_SIZE, &(uint32_t){htobe32(ticket.expiry)}, sizeof ticket.expiry);
    sign(key, bytes, party, bytes + BODY_SIZE);
    sodium_bin2hex(text, TICKET_TEXT_SIZE, bytes, sizeof bytes);
}

bool ticket_read(TicketKey key, const char *text, const char *party, uint32_t now, Ticket *ticket) {
    uint8_t bytes[TICKET_BYTES], hash[HASH_SIZE];
    if (key.token[0] == '\0' || strlen(text) != TICKET_TEXT_SIZE - 1 ||
        sodium_hex2bin(bytes, sizeof bytes, text, TICKET_TEXT_SIZE - 1, NULL, NULL, NULL) != 0) {
        return false;
    }
    sign(key, bytes, party, hash);
    memcpy(&ticket->nonce, bytes, NONCE_SIZE);
    memcpy(&ticket->expiry, bytes + NONCE_SIZE, sizeof ticket->expiry);
    *ticket = (Ticket){be64toh(ticket->nonce), be32toh(ticket->expiry)};
    return sodium_memcmp(hash, bytes + BODY_SIZE, HASH_SIZE) == 0 && now <= ticket->expiry;
}

void voucher_write(TicketKey key, PeerAddress client, uint32_t now, char text[VOUCHER_TEXT_SIZE]) {
    char address[ADDRESS_TEXT_SIZE], ticket[TICKET_TEXT_SIZE];
    ticket_write(key, (Ticket){.expiry = now + TICKET_SECONDS},
                 peer_address_format(client, address), ticket);
    snprintf(text, VOUCHER_TEXT_SIZE, "%s %s", ticket, address);
}

bool voucher_read(TicketKey key, const char *text, uint32_t now, PeerAddress *client) {
    if (strcspn(text, " ") != TICKET_TEXT_SIZE - 1 || text[TICKET_TEXT_SIZE - 1] == '\0') {
        return false;
    }
    char ticket[TICKET_TEXT_SIZE] = "";
    memcpy(ticket, text, TICKET_TEXT_SIZE - 1);
    const char *address = text + TICKET_TEXT_SIZE;
    return ticket_read(key, ticket, address, now, &(Ticket){0}) &&
           peer_address_parse(address, client);
}
