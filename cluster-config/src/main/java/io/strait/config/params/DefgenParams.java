package io.strait.config.params;

import io.strait.config.names.Login;
import io.strait.config.names.TablePattern;
import io.strait.config.rules.TableRule;
import java.util.List;

/**
 * The file of the DEFGEN utility.
 *
 * @param file DEFSFILE, as written
 * @param appends whether the definitions are added to that file
 */
public record DefgenParams(
    String name,
    Login login,
    String file,
    boolean appends,
    List<TableRule> tables,
    List<TablePattern> excluded)
    implements Params {}
