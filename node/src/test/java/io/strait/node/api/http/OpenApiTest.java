package io.strait.node.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.strait.config.api.Api;
import io.strait.config.api.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Holds openapi.json to the routes and the replies. */
class OpenApiTest {
  @Test
  void itDescribesExactlyTheRoutesWithTheirRoles() throws IOException {
    List<String> served = new ArrayList<>(List.of(line("GET", Api.PING, "anybody")));
    OpenRoutes.paths().forEach(path -> served.add(line("GET", path, "anybody")));
    new Routes(null, null, null, new ConsoleRoutes(null, null, null))
        .all()
        .forEach(route -> served.add(line(route.method(), route.path(), route.least().word())));

    List<String> described = new ArrayList<>();
    for (var path : OpenApi.document().getAsJsonObject("paths").entrySet()) {
      for (var method : path.getValue().getAsJsonObject().entrySet()) {
        JsonObject operation = method.getValue().getAsJsonObject();
        described.add(
            line(
                method.getKey().toUpperCase(Locale.ROOT),
                path.getKey().replace("{name}", ""),
                operation.has("security")
                    ? "anybody"
                    : operation.get("x-least-role").getAsString()));
      }
    }

    assertThat(described).containsExactlyInAnyOrderElementsOf(served);
  }

  @Test
  void itNamesEveryKindOfReply() throws IOException {
    assertThat(OpenApi.document().getAsJsonObject("components").getAsJsonObject("schemas").keySet())
        .as("the schemas that openapi.json refers to")
        .containsAll(
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackagesOf(Reply.class)
                    .stream()
                    .filter(type -> type.isRecord() && type.isAssignableTo(Reply.class))
                    .map(type -> OpenApi.nameOf(type.reflect()))
                    .toList());
  }

  @Test
  void aSchemaSaysWhatMayBeLeftOut() throws IOException {
    JsonObject request =
        OpenApi.document()
            .getAsJsonObject("components")
            .getAsJsonObject("schemas")
            .getAsJsonObject("CommandRequest");

    assertThat(request.get("required")).hasToString("[\"command\"]");
    assertThat(request.getAsJsonObject("properties").get("login"))
        .hasToString("{\"anyOf\":[{\"type\":\"string\"},{\"type\":\"null\"}]}");
  }

  private static String line(String method, String path, String role) {
    return method + " " + path + " for " + role;
  }
}
