fallbacks:
  requireOfficialTail: false
  triggerCodes:
    - AUTH
    - QUOTA
    - RATE_LIMIT
  cooldownMs: 300000
  chains:
    - id: Auto
      label: Everyday
      entries:
        - mock/A
        - claude/B
  roles:
    list:
      - id: auditor
        persona: You audit.
  delegation:
    provider: mock
    model: C
    fallback_providers:
      - mock/D
