def test_the_studio_serves_pages_health_and_the_bots_api(studio, page):
    assert studio.get("/health").json() == {"status": "ok"}
    answer = studio.post("/api/bots/support/messages", json={"conversation": "api", "text": "hello"})
    assert answer.json()["replies"]
    page.goto("")
    assert page.get_by_role("navigation", name="Studio").get_by_role("link").count() == 4
