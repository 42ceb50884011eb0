spring.main.banner-mode: off

numerator:
  sequences:
    padded: { pattern: "{seq:12}" }
    dated: { pattern: "ORD-{date:yyyyMMdd}-{seq:12}" }
