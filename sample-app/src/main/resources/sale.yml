numerator:
  sequences:
    sale-order: { type: snowflake, pattern: "{date:yyyyMMddHHmmssSSS}{seq:19}" }
    # Part of Redis keys, so a new database must not start at 1 again.
    sale-id: { type: snowflake, layout: js-safe }

shop:
  sale:
    payment-window: 15m
    keep-keys: 1d
    claim-after: 15s
