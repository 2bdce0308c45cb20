package io.strait.node.connector.handler;

import io.strait.config.params.Library;
import io.strait.config.props.FileProps;
import io.strait.config.props.HandlerProps;
import io.strait.config.props.KafkaProps;
import io.strait.config.props.PropsParser;
import io.strait.config.syntax.Source;
import io.strait.node.connector.files.FileHandler;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.libraries.OnDemand;
import io.strait.node.support.run.Scope;
import java.util.function.Consumer;

/** Opens the handler that a replicat's {@code TARGETDB LIBFILE} names. */
public final class Delivery {
  private Delivery() {}

  /** Connects to nothing before the claim. */
  public static DeliveryTarget open(
      String propsFile, Library library, Owner owner, Scope scope, Consumer<String> notes) {
    var setup = new Handler.Setup(props(propsFile, library), library, owner, scope, notes);
    return new DeliveryTarget(handler(setup), setup);
  }

  public static HandlerProps props(String propsFile, Library library) {
    Source file = find(propsFile, library);
    return PropsParser.parse(file.name(), file.text());
  }

  /** A file that parameters or properties name. */
  public static Source find(String path, Library library) {
    Source file = library.find(path);
    if (file == null) {
      throw new Fault(
          Code.BAD_PARAMETERS,
          "The file " + path + " is not stored in the cluster.",
          "Store it with IMPORT PARAMS, then START the replicat.");
    }
    return file;
  }

  private static Handler handler(Handler.Setup setup) {
    if (setup.props() instanceof FileProps files) {
      return new FileHandler(files, setup);
    }
    String factory =
        setup.props() instanceof KafkaProps ? "kafka.KafkaHandlers" : "iceberg.IcebergHandlers";
    return OnDemand.create("io.strait.node.connector." + factory, Handler.Factory.class)
        .open(setup);
  }
}
