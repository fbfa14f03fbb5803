import dimmi


def book(call: dimmi.Call) -> dimmi.Result:
    island = call.variables["island"]
    return dimmi.Result(
        {"map": call.link("https://ferry.example/map", "sent")},
        remember={"island": island},
        records=[dimmi.Record("crossing", {"seats": call.variables["seats"]}, island)],
        later=[dimmi.Later(seconds=3600, replies=[f"The ferry to {island} is boarding."], name="boarding")],
    )
