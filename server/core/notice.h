/* Tells the host what is worth logging. */
#pragma once

#include "server/core/state.h"

void notice_member(const Member *member, NoticeType type, const char *text);
void notice_refusal(const Session *session, const char *reason);
void notice_round_started(const Room *room);
