spring.main.banner-mode: off
spring.main.web-application-type: none

numerator:
  sequences:
    padded: { pattern: "{seq:12}" }
    dated: { pattern: "ORD-{date:yyyyMMdd}-{seq:12}" }
    tenant: { pattern: "INV-{tenant}-{date:yyyyMMdd}-{seq:12}" }
    invoice: { pattern: "INV-{tenant}-{date:yyyy}-{seq:5}" }
    snowflake: { type: snowflake }
    roomy: { type: snowflake, worker-bits: 2, sequence-bits: 20 }
    time-id: { type: snowflake, pattern: "{date:yyyyMMddHHmmssSSS}{seq:19}" }
