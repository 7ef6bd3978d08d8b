/* A server's metrics. */
#pragma once

#include "server/host/admin/admin.h"

HttpReply admin_metrics(const AdminCall *call);
