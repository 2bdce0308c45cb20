package io.strait.node.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, which can resolve no name and so reaches only loopback. */
public final class TestBrowser implements AutoCloseable {
  private final ChromeDriver driver;

  public TestBrowser() {
    var options = new ChromeOptions();
    options.setBinary(onPath("chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--window-size=1440,900",
        "--force-prefers-reduced-motion");
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    // With the driver named, Selenium looks for none and downloads none.
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    program + " is not on the PATH; install chromium and chromium-driver"));
  }

  public void open(String url) {
    driver.get(url);
  }

  /** Waits until the first such element shows all of these texts. */
  public void awaitText(String selector, String... texts) {
    eventually(
        () -> assertThat(driver.findElement(By.cssSelector(selector)).getText()).contains(texts));
  }

  public void awaitMatch(String selector, String pattern) {
    eventually(
        () ->
            assertThat(driver.findElement(By.cssSelector(selector)).getText())
                .containsPattern(pattern));
  }

  /** Presses the link or the button with that text, once it is there and enabled. */
  public void press(String within, String text) {
    By control =
        By.xpath(
            ".//*[self::a or self::button][not(@disabled)][normalize-space() = '" + text + "']");
    eventually(() -> driver.findElement(By.cssSelector(within)).findElement(control).click());
  }

  public void type(String selector, String keys) {
    eventually(() -> driver.findElement(By.cssSelector(selector)).sendKeys(keys));
  }

  public int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  public String evaluate(String expression) {
    return String.valueOf(driver.executeScript("return " + expression));
  }

  /** What has gone wrong since the last call: exceptions, policy violations and failed requests. */
  public List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  private static void eventually(Runnable step) {
    TestCluster.await("the page")
        .atMost(Duration.ofSeconds(30))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step::run);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
