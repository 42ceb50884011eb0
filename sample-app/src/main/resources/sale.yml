numerator:
  sequences:
    sale-order: { type: snowflake, pattern: "{date:yyyyMMddHHmmssSSS}{seq:19}" }

shop:
  sale:
    payment-window: 15m
    keep-keys: 1d
    claim-after: 15s
