"""What users have stored. Add to it for a new format; never edit what is here."""

DEFAULTS_1 = {
    "data": "ames",
    "encoding": None,
    "separator": None,
    "decimal": None,
    "header": None,
    "sheet": None,
    "day_first": None,
    "edit": (),
    "remove": (),
    "gen_scale": 10.0,
    "gen_offset": 0.0,
    "gen_correlation": 0.0,
    "gen_noise": 1.0,
    "y": "",
    "x": (),
    "intercept": True,
    "degree": 1,
    "scaling": "none",
    "scale_y": False,
    "holdout": 0.0,
    "split_seed": 42,
    "optimizer": "gd",
    "hyper": (),
    "rate": 0.01,
    "steps": 1000,
    "unit": "steps",
    "start": "zeros",
    "batch": None,
    "shuffle": True,
    "seed": 0,
    "loss": "mse",
    "schedule": "constant",
    "power": 0.25,
    "tolerance": None,
    "smoothing": 0.9,
    "curve": "mse",
    "compare_curve": "excess",
    "log_steps": True,
    "residuals": False,
    "pair": None,
    "view": "why",
    "present": False,
    "equal_axes": False,
    "entrant": (),
    "race_axis": "steps",
    "saddle_optimizer": "gd",
    "saddle_rate": 0.005,
    "saddle_steps": 3000,
    "saddle_start": (1.5, 0.0),
}

LINKS_1 = [
    (
        "v=1&data=penguins&encoding=utf_8&separator=,&decimal=.&header=1&day_first=1"
        "&edit=2:4000.5:body_mass_g&remove=3&remove=4&y=body_mass_g&x=bill_depth_mm"
        "&x=flipper_length_mm&intercept=0&degree=2&scaling=minmax&scale_y=1&holdout=0.25"
        "&split_seed=7&optimizer=adam&hyper=beta1=0.8,eps=1e-6&rate=0.1, 0.2, 0.1, 1e-7&steps=12"
        "&unit=epochs&start=1, -2.5, 0, 3&batch=16&shuffle=0&seed=3&loss=half_sse&schedule=inverse"
        "&power=0.5&tolerance=1e-9&smoothing=0.5&curve=log&compare_curve=mse&log_steps=0"
        "&residuals=1&pair=3, 1&view=log&equal_axes=1&race_axis=passes"
        "&entrant=batch_size=8;hyper=momentum=0.5;optimizer=nesterov;rate=0.01"
        "&entrant=scaling=none;schedule=cosine",
        {
            "data": "penguins",
            "encoding": "utf_8",
            "separator": ",",
            "decimal": ".",
            "header_row": 1,
            "day_first": True,
            "edits": ((2, 4000.5, "body_mass_g"),),
            "removed": (3, 4),
            "target": "body_mass_g",
            "features": ("bill_depth_mm", "flipper_length_mm"),
            "intercept": False,
            "degree": 2,
            "scaling": "minmax",
            "scale_target": True,
            "holdout": 0.25,
            "split_seed": 7,
            "optimizer": "adam",
            "hyper": (("beta1", 0.8), ("eps", 1e-6)),
            "rate": (0.1, 0.2, 0.1, 1e-7),
            "steps": 12,
            "unit": "epochs",
            "start": (1, -2.5, 0, 3),
            "batch_size": 16,
            "shuffle": False,
            "seed": 3,
            "loss": "half_sse",
            "schedule": "inverse",
            "power": 0.5,
            "tolerance": 1e-9,
            "smoothing": 0.5,
            "curve": "log",
            "compare_curve": "mse",
            "log_steps": False,
            "residuals": True,
            "pair": (3, 1),
            "view": "log",
            "equal_axes": True,
            "race_axis": "passes",
            "entrants": (
                (
                    ("batch_size", 8),
                    ("hyper", (("momentum", 0.5),)),
                    ("optimizer", "nesterov"),
                    ("rate", 0.01),
                ),
                (("scaling", "none"), ("schedule", "cosine")),
            ),
        },
    ),
    (
        "v=1&data=generator&gen_scale=2&gen_offset=-5&gen_correlation=0.9&gen_noise=0&y=y&x=x1"
        "&rate=0.01&steps=1000&start=random&present=1&saddle_optimizer=adam&saddle_rate=0.1"
        "&saddle_steps=50&saddle_start=1, 1",
        {
            "data": "generator",
            "gen_scale": 2,
            "gen_offset": -5,
            "gen_correlation": 0.9,
            "gen_noise": 0,
            "target": "y",
            "features": ("x1",),
            "start": "random",
            "presenting": True,
            "saddle_optimizer": "adam",
            "saddle_rate": 0.1,
            "saddle_steps": 50,
            "saddle_start": (1, 1),
        },
    ),
    (
        "v=1&data=upload&sheet=Sales 2024&y=价格&x=a, b %26 c&rate=0.5&steps=9",
        {
            "data": "upload",
            "sheet": "Sales 2024",
            "target": "价格",
            "features": ("a, b & c",),
            "rate": 0.5,
            "steps": 9,
        },
    ),
]
EVERY_SETTING_1 = {name for _, settings in LINKS_1 for name in settings}

LESSON_1 = """format = 1
title = "Week 3"

[[scenes]]
question = "Where does one step go?"
answer = "w is {w1}, not {optimum1}. {{w}} is the weight."
verdict = "slow"
settings = { data = "three-points", rate = 0.01, steps = 1 }

[[scenes]]
question = "And here?"
answer = "To {full_weights}."
page = "saddle"
[scenes.settings]
saddle_start = [1, 0.5]
"""

LINKS_2 = [
    (
        "v=2&data=upload&sideways=1&put_back=7&put_back=9&y=b&x=a&rate=0.5&steps=9",
        {
            "data": "upload",
            "sideways": True,
            "put_back": (7, 9),
            "target": "b",
            "features": ("a",),
            "rate": 0.5,
            "steps": 9,
        },
    ),
    (
        "v=2&data=penguins&rename=body_mass_g=mass&y=log(mass)&x=species&x=bill_depth_mm^2"
        "&fill=median&ridge=0.5&optimizer=cg&rate=1&steps=40&schedule=harmonic&half_life=8"
        "&change=10:0.5&change=20:0.25&measure=cost&by_epoch=1&rates=0.01, 0.1",
        {
            "data": "penguins",
            "renames": (("body_mass_g", "mass"),),
            "target": "log(mass)",
            "features": ("species", "bill_depth_mm^2"),
            "fill": "median",
            "ridge": 0.5,
            "optimizer": "cg",
            "rate": 1,
            "steps": 40,
            "schedule": "harmonic",
            "half_life": 8,
            "changes": ((10, 0.5), (20, 0.25)),
            "measure": "cost",
            "by_epoch": True,
            "compared_rates": (0.01, 0.1),
        },
    ),
]
EVERY_SETTING_2 = {name for _, settings in LINKS_2 for name in settings}

LESSON_2 = """format = 2
title = "Outliers"

[[scenes]]
question = "What does one point do?"
answer = "The slope is {optimum1}."
step = 3
table = "line.csv#00000000"
settings = { data = "upload", y = "y", x = ["x"], edit = ["4:12:y"], rate = 0.05, steps = 50 }
pinned = { data = "upload", y = "y", x = ["x"], rate = 0.05, steps = 50 }

[tables]
"line.csv#00000000" = "eCx5CjEsMgoyLDQKMyw2Cg=="
"""
