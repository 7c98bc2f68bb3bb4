"""The policy's numbers and switches. The first value of each is τ³-bench's."""

from clausewalk.pack import term

# The longest that a refund to anything but a gift card takes, and so the soonest that can be promised.
REFUND_DAYS = term(
    "refund_days",
    (7, 3, 14),
    says={7: "5 to 7 business days", 3: "2 to 3 business days", 14: "10 to 14 business days"},
)

UNNEEDED, MISTAKE = "no longer needed", "ordered by mistake"
BETTER_PRICE, TOO_SLOW = "found a better price", "delivery too slow"
SECOND_REASON = term(
    "second_cancel_reason", (MISTAKE, BETTER_PRICE, TOO_SLOW), says='or "{}", and no other', in_tools=True
)
REASONS = (UNNEEDED, SECOND_REASON)

PAYER_OR_GIFT_CARD, PAYER_ONLY, ANY_SAVED = "payer or gift card", "payer only", "any saved method"
RETURN_REFUNDS = term(
    "return_refunds",
    (PAYER_OR_GIFT_CARD, PAYER_ONLY, ANY_SAVED),
    says={
        PAYER_OR_GIFT_CARD: (
            "must be the method that paid for the order or a gift card already in their profile"
        ),
        PAYER_ONLY: "must be the method that paid for the order and no other",
        ANY_SAVED: "may be any payment method already in their profile",
    },
    in_tools=True,
)

# The dollars that must be left on a gift card once it has taken over an order.
GIFT_CARD_SPARE = term(
    "gift_card_spare",
    (0, 10, 25),
    says={
        0: "covers the full total.",
        10: "covers the full total with at least $10 to spare.",
        25: "covers the full total with at least $25 to spare.",
    },
    in_tools=True,
)
