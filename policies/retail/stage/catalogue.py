"""What the shop sells. No name is part of another, and no two values of an option could be confused."""

from dataclasses import dataclass

Options = dict[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Kind:
    """A product before it has ids. Each option has three values: the one bought and two to wish for."""

    name: str
    dollars: int
    options: Options


def _kind(name: str, dollars: int, *options: str) -> Kind:
    pairs = (option.split(": ") for option in options)
    return Kind(name, dollars, {option: tuple(values.split("/")) for option, values in pairs})


_BRIGHT, _PLAIN = "color: red/green/yellow", "color: black/white/blue"
_SOFT, _SIZE = "color: pink/brown/purple", "size: S/M/L"
_WOOD, _METAL = "material: oak/bamboo/walnut", "material: steel/copper/aluminum"
_FINISH, _BATTERY = "finish: matte/glossy/textured", "battery life: 10-hour/20-hour/30-hour"
_PATTERN = "pattern: striped/dotted/checked"

KINDS = (
    _kind("Rain Jacket", 120, _BRIGHT, _SIZE, "lining: mesh/fleece/quilted"),
    _kind("Cardigan", 75, _SOFT, _SIZE, "material: wool/cotton/cashmere"),
    _kind("Bathrobe", 60, _PLAIN, _SIZE, "material: cotton/silk/linen"),
    _kind("Wetsuit", 190, _PLAIN, _SIZE, "thickness: 3mm/4mm/5mm"),
    _kind("Ski Helmet", 110, _BRIGHT, _SIZE, _FINISH),
    _kind("Apron", 35, _BRIGHT, _PATTERN, "material: denim/linen/leather"),
    _kind("Duffel Bag", 85, _PLAIN, "capacity: 40L/60L/80L", "material: canvas/nylon/leather"),
    _kind("Suitcase", 210, _BRIGHT, "height: 20-inch/24-inch/28-inch", _FINISH),
    _kind("Tent", 260, _BRIGHT, "capacity: 2-person/3-person/4-person", "material: nylon/canvas/polyester"),
    _kind("Hammock", 70, _BRIGHT, "length: 9-foot/11-foot/13-foot", "material: cotton/nylon/hemp"),
    _kind("Cooler", 95, _PLAIN, "capacity: 20L/35L/50L", "handle: fixed/folding/telescopic"),
    _kind("Kayak Paddle", 130, _BRIGHT, "length: 210cm/220cm/230cm", "material: carbon/fiberglass/aluminum"),
    _kind("Tennis Racket", 140, _PLAIN, "weight: 270g/290g/310g", "grip: thin/standard/thick"),
    _kind("Scooter", 180, _BRIGHT, "deck: narrow/standard/wide", "brake: disc/drum/foot"),
    _kind("Telescope", 340, _PLAIN, "aperture: 70mm/90mm/130mm", "mount: tabletop/tripod/motorized"),
    _kind("Toaster", 55, _BRIGHT, "capacity: 2-slice/4-slice/6-slice", _FINISH),
    _kind("Blender", 105, _PLAIN, "power: 600W/900W/1200W", "jar: glass/plastic/steel"),
    _kind("Rice Cooker", 80, _PLAIN, "capacity: 3-cup/6-cup/10-cup", "bowl: ceramic/steel/clay"),
    _kind("Frying Pan", 65, _METAL, "diameter: 8-inch/10-inch/12-inch", "handle: wooden/silicone/metal"),
    _kind("Teapot", 45, _SOFT, "capacity: 0.6L/1L/1.5L", "material: porcelain/glass/iron"),
    _kind("Cutting Board", 40, _WOOD, "shape: round/square/oval", "thickness: 2cm/3cm/4cm"),
    _kind("Thermos", 38, _BRIGHT, "capacity: 350ml/500ml/750ml", "lid: screw/flip/straw"),
    _kind("Stand Mixer", 310, _SOFT, "power: 300W/500W/800W", "bowl: glass/steel/ceramic"),
    _kind("Floor Lamp", 115, _PLAIN, "height: 4-foot/5-foot/6-foot", "shade: paper/linen/glass"),
    _kind("Ceiling Fan", 170, _PLAIN, "span: 42-inch/48-inch/56-inch", "control: remote/cord/app"),
    _kind("Nightstand", 150, _WOOD, "height: 50cm/60cm/70cm", _FINISH),
    _kind("Bar Stool", 90, _WOOD, "height: 24-inch/27-inch/30-inch", "seat: padded/woven/solid"),
    _kind("Armchair", 420, _SOFT, "material: velvet/leather/linen", "base: fixed/swivel/rocking"),
    _kind("Mirror", 100, "shape: round/square/arched", "width: 50cm/70cm/90cm", "frame: brass/oak/steel"),
    _kind("Rug", 160, _SOFT, _PATTERN, "material: wool/jute/cotton"),
    _kind("Duvet", 125, "size: twin/queen/king", "filling: down/wool/microfiber", _PLAIN),
    _kind("Shower Curtain", 32, _PLAIN, _PATTERN, "material: vinyl/polyester/cotton"),
    _kind("Humidifier", 70, _PLAIN, "capacity: 2L/4L/6L", "control: dial/touch/app"),
    _kind("Watering Can", 34, _BRIGHT, _METAL, "capacity: 3L/5L/8L"),
    _kind("Bird Feeder", 42, _BRIGHT, "material: cedar/steel/acrylic", "mount: hanging/pole/window"),
    _kind("Cordless Drill", 135, _BRIGHT, "voltage: 12V/18V/24V", "chuck: 10mm/13mm/16mm"),
    _kind("Monitor", 280, "screen: 24-inch/27-inch/32-inch", "panel: IPS/VA/OLED", _PLAIN),
    _kind("Webcam", 75, _PLAIN, "resolution: 720p/1080p/4K", "mount: clip/tripod/magnetic"),
    _kind("Turntable", 240, _WOOD, "drive: belt/direct/idler", "output: USB/Bluetooth/RCA"),
    _kind("Portable Radio", 58, _BRIGHT, _BATTERY, "tuner: FM/DAB/shortwave"),
    _kind("Projector", 390, _PLAIN, "resolution: 720p/1080p/4K", "light source: LED/laser/halogen"),
    _kind("Ukulele", 85, "size: soprano/concert/tenor", "material: mahogany/koa/spruce", _FINISH),
    _kind("Chess Set", 65, _WOOD, "board: 12-inch/16-inch/20-inch", _FINISH),
    _kind("Fountain Pen", 50, _PLAIN, "nib: fine/medium/broad", _FINISH),
    _kind("Sleeping Bag", 115, _BRIGHT, _SIZE, "filling: down/wool/microfiber"),
    _kind("Lantern", 44, _BRIGHT, _BATTERY, "charging: solar/USB/crank"),
    _kind("Coffee Grinder", 88, _PLAIN, "burr: flat/conical/ceramic", "hopper: 100g/250g/400g"),
    _kind("Knife Block", 125, _WOOD, "set: 5-piece/8-piece/12-piece", _FINISH),
)

# What people buy again and again. These fill out orders, and no customer speaks of them.
STAPLES = (
    _kind("Espresso Beans", 24, "roast: light/medium/dark", "weight: 500g/750g/1kg"),
    _kind("Scented Candle", 22, "scent: cedar/vanilla/fig", "burn time: 30-hour/45-hour/60-hour"),
    _kind("Olive Oil", 26, "origin: Spain/Italy/Greece", "volume: 750ml/1L/1.5L"),
    _kind("Dog Food", 46, "flavor: chicken/lamb/salmon", "weight: 5kg/8kg/12kg"),
    _kind("Laundry Detergent", 21, "form: liquid/powder/pods", "scent: lemon/lavender/unscented"),
    _kind("Printer Ink", 38, "yield: standard/high/extra", "ink: black/cyan/magenta"),
    _kind("Socks", 20, _PLAIN, _SIZE),
    _kind("Water Filters", 29, "pack: 2-pack/4-pack/6-pack", "fit: jug/tap/fridge"),
)
