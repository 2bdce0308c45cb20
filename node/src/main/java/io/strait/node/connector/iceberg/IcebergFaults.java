package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.slf4j.LoggerFactory;

/** Says what a failure of the catalog or the warehouse means. Trying again is always safe. */
final class IcebergFaults {
  private static final String START = ", then START the replicat.";

  private IcebergFaults() {}

  /** What is not known to come from outside stays as it is. */
  static RuntimeException of(Exception failure, String catalog) {
    LoggerFactory.getLogger(IcebergFaults.class).debug("Iceberg failed", failure);
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    Throwable root = causes.get(causes.size() - 1);
    String reason =
        requireNonNullElse(root.getMessage(), root.toString()).lines().findFirst().orElse("");
    String subject = "T" + catalog.substring(1);
    String refused = Fault.sentence(subject + " refuses: " + reason);
    if (root instanceof Fault fault) {
      return fault;
    } else if (root instanceof AccessDeniedException
        || reason.startsWith("Permission denied")
        || reason.endsWith("(Permission denied)")) {
      return new Fault(
          Code.TARGET_REFUSED,
          Fault.sentence("The warehouse of " + catalog + " gives no permission: " + reason),
          "Give the node's user the right to write there" + START);
    } else if (root instanceof FileAlreadyExistsException
        || root instanceof java.nio.file.NotDirectoryException
        || reason.endsWith("Not a directory")) {
      return new Fault(
          Code.TARGET_REFUSED,
          Fault.sentence("A file is in the way in the warehouse of " + catalog + ": " + reason),
          "Move it, or change warehouseLocation" + START);
    } else if (root instanceof NotAuthorizedException
        || root instanceof ForbiddenException
        || root instanceof BadRequestException
        || (root instanceof SQLException sql
            && String.valueOf(sql.getSQLState()).matches("(28|3D|3F|42).*"))) {
      return new Fault(
          Code.TARGET_REFUSED,
          refused,
          "Correct the catalog's address, or its login and rights" + START);
    } else if (failure instanceof RuntimeException unexpected
        && causes.stream().noneMatch(IcebergFaults::isFromOutside)) {
      return unexpected;
    }
    String gone = root instanceof NoSuchFileException ? " is gone" : "";
    return new Fault(
        Code.TARGET_UNAVAILABLE,
        Fault.sentence(subject + " cannot be written: " + reason + gone),
        "");
  }

  private static boolean isFromOutside(Throwable failure) {
    return Stream.of(
            IOException.class,
            SQLException.class,
            InterruptedException.class,
            RESTException.class,
            CommitFailedException.class,
            CommitStateUnknownException.class,
            AlreadyExistsException.class,
            NoSuchTableException.class,
            NoSuchNamespaceException.class,
            NotFoundException.class)
        .anyMatch(kind -> kind.isInstance(failure));
  }
}
