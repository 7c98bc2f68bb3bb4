"""The policy's numbers and switches. The first value of each is τ³-bench's, and policy.md states it."""

from clausewalk.pack import term


def _bag_table(least: int) -> str:
    tiers = enumerate(("Regular", "Silver", "Gold"), least)
    return "\n".join(f"| {tier} | {bags} | {bags + 1} | {bags + 2} |" for bags, tier in tiers)


# Booking
MAX_TRAVELLERS = term(
    "max_travellers",
    (5, 4, 6),
    says={5: "up to five travellers", 4: "up to four travellers", 6: "up to six travellers"},
)
MAX_CERTIFICATES = term(
    "max_certificates",
    (1, 2),
    says={1: "no more than one travel certificate", 2: "no more than two travel certificates"},
)
MAX_GIFT_CARDS = term(
    "max_gift_cards",
    (3, 2, 4),
    says={3: "than three gift cards", 2: "than two gift cards", 4: "than four gift cards"},
)
INSURANCE_FEE = term("insurance_fee", (30, 20, 45), says="Insurance costs ${} for every", in_tools=True)

# Bags. Each step up in membership or cabin adds one free bag to the least.
BAG_FEE = term("bag_fee", (50, 35, 75), says="Every bag beyond the free ones costs ${}.", in_tools=True)
LEAST_FREE_BAGS = term("least_free_bags", (0, 1), says={0: _bag_table(0), 1: _bag_table(1)})

# Cancelling
CANCEL_WINDOW_HOURS = term("cancel_window_hours", (24, 12, 48), says="booked within the past {} hours")
BUSINESS_IS_REFUNDABLE = term(
    "business_is_refundable",
    (True, False),
    says={True: "one of its flights;\n- its cabin is business;", False: "one of its flights;"},
)
INSURANCE_COVERS_WEATHER = term(
    "insurance_covers_weather", (True, False), says={True: "health or weather", False: "health"}
)

# Compensation
SILVER_IS_COMPENSATED = term(
    "silver_is_compensated",
    (True, False),
    says=[
        {True: "only for a silver or gold member", False: "only for a gold member"},
        {True: "a regular member in economy", False: "a regular or silver member in economy"},
    ],
)
CANCELLATION_CERTIFICATE = term(
    "cancellation_certificate", (100, 125, 150), says="cancelled, the certificate is ${} for each"
)
DELAY_CERTIFICATE = term("delay_certificate", (50, 40, 75), says="The certificate for a delay is ${} for")
