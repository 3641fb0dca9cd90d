import { expect, test } from "./harness/index.js";

test("the server is healthy and sends a strict policy", async ({ page }) => {
  const response = await page.goto("/healthz");
  expect(await response.text()).toBe("ok\n");
  expect(response.headers()["content-security-policy"]).toContain("default-src 'none'");
});
