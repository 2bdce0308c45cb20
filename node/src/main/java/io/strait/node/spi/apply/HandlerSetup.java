package io.strait.node.spi.apply;

import io.strait.config.params.Library;
import io.strait.config.props.HandlerProps;
import io.strait.config.props.PropsParser;
import io.strait.config.syntax.Source;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import java.util.function.Consumer;

/** What a handler is opened with. The library has the other files that its properties name. */
public record HandlerSetup(
    HandlerProps props, Library library, Owner owner, Scope scope, Consumer<String> notes) {
  public static HandlerProps readProps(String path, Library library) {
    Source file = file(path, library);
    return PropsParser.parse(file.name(), file.text());
  }

  /** A file that the properties name. */
  public Source file(String path) {
    return file(path, library);
  }

  private static Source file(String path, Library library) {
    Source file = library.find(path);
    if (file == null) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "The file " + path + " is not stored in the cluster.",
          "Store it with IMPORT PARAMS, then START the replicat.");
    }
    return file;
  }
}
