ratsnake_part(balance USES rs_bot rs_config rs_json)
target_compile_definitions(rs_balance PRIVATE _POSIX_C_SOURCE=200809L)
