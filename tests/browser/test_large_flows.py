import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every

ON_SCREEN = """([x, y]) => {
    const viewport = document.querySelector(".react-flow__viewport");
    const { left, top } = viewport.closest(".react-flow").getBoundingClientRect();
    const point = new DOMMatrix(viewport.style.transform).transformPoint({ x, y });
    return [left + point.x, top + point.y];
}"""
PAINTED = """([[x, y], name]) => {
    const canvas = document.querySelector(".sketch");
    const { left, top } = canvas.getBoundingClientRect();
    const pixel = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data;
    const hex = [...pixel.slice(0, 3)].map((part) => part.toString(16).padStart(2, "0")).join("");
    const pen = document.createElement("canvas").getContext("2d");
    pen.fillStyle = getComputedStyle(canvas).getPropertyValue(name);
    return pen.fillStyle === `#${hex}`;
}"""
GREEN = """([x, y]) => {
    const canvas = document.querySelector(".sketch");
    const { left, top } = canvas.getBoundingClientRect();
    const { data } = canvas.getContext("2d").getImageData(x - left - 3, y - top - 3, 7, 7);
    return data.some((red, at) => at % 4 === 0 && data[at + 1] > Math.max(red, data[at + 2]) + 30);
}"""


def test_a_large_flow_is_painted_from_afar_and_still_takes_the_pointer(studio, new_tab):
    key = studio.apply({f"copy{n}": "select * from numbers" for n in range(110)})
    tab = new_tab(studio, key)
    page = tab.page
    expect(page.locator(".sketch")).to_be_visible()
    expect(page.locator(".react-flow__node")).to_have_count(0)

    flow = studio.api("GET", f"projects/{key}/flow/")
    places = {"numbers": (-300, 0)}
    for n in range(110):
        x, y = 300 * (n % 11), 150 * (n // 11)
        places |= {f"compute_copy{n}": (x, y), f"copy{n}": (x + 130, y)}

    def positions():
        now = studio.api("GET", f"projects/{key}/flow/")
        return {node["name"]: node["position"] for node in now["items"] + now["recipes"]}

    operations = [
        {"op": "update", "id": node["id"], "fields": {"position": {"x": x, "y": y}}}
        for node in flow["items"] + flow["recipes"]
        for x, y in [places[node["name"]]]
    ]
    change = {"summary": "Place", "base_revision": flow["revision"], "operations": operations}
    studio.api("POST", f"projects/{key}/changes/", change)
    studio.ended(key, studio.build(key, "copy1"))
    page.reload()
    expect(page.locator(".sketch")).to_be_visible()

    def at(name, right=0, down=0):
        x, y = places[name]
        return page.evaluate(ON_SCREEN, [x + right, y + down])

    colors = {"numbers": "source", "compute_copy1": "code", "copy1": "accent", "copy2": "surface"}
    for name, color in colors.items():
        tab.wait_until(PAINTED, [at(name), f"--{color}"])

    # A pan keeps a part of the picture, and paints again what had left it.
    page.mouse.move(900, 600)
    page.mouse.down(button="middle")
    page.mouse.move(100, 100, steps=8)
    page.mouse.move(900, 600, steps=8)
    for name, color in (colors | {"compute_copy109": "code"}).items():
        assert page.evaluate(PAINTED, [at(name), f"--{color}"]), name
    page.mouse.up(button="middle")
    tab.wait_until(GREEN, at("copy1", 25, -25))
    assert not page.evaluate(GREEN, at("copy2", 25, -25))

    # React Flow ignores a click that comes before it has ended the pan.
    expect(page.locator(".react-flow__pane.dragging")).to_have_count(0)
    page.mouse.move(*at("copy12"))
    expect(tab.node("copy12")).to_be_visible()
    page.mouse.click(*at("copy12"))
    expect(tab.details.get_by_role("heading", name="copy12")).to_be_visible()
    page.mouse.click(*at("copy30"), button="right")
    expect(tab.details.get_by_role("heading", name="copy30")).to_be_visible()
    expect(page.get_by_role("menu")).to_be_visible()
    page.keyboard.press("Escape")

    page.keyboard.down("Shift")
    page.mouse.move(*at("compute_copy0", -70, -70))
    page.mouse.down()
    page.mouse.move(*at("copy32", 70, 70), steps=4)
    page.mouse.up()
    page.keyboard.up("Shift")
    expect(tab.details.get_by_role("heading", name="66 nodes")).to_be_visible()
    page.mouse.move(*at("copy1"))
    page.mouse.down()
    page.mouse.move(*at("copy1", down=-150), steps=5)
    with page.expect_response("**/changes/"):
        page.mouse.up()
    rises = [places[name][1] - position["y"] for name, position in positions().items()]
    assert sorted(rises) == [0] * 155 + [max(rises)] * 66
    assert max(rises) > 50

    page.get_by_label("Find by name or column").fill("copy109")
    page.get_by_role("option").first.click()
    expect(tab.node("copy109")).to_be_in_viewport()
    expect(tab.node("compute_copy109")).to_be_in_viewport()
    expect(tab.node("copy0")).to_have_count(0)
