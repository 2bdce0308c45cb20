package io.strait.config.rules;

import java.util.Set;

/** A toggle or an option that holds for a MAP statement, under its parameter's name. */
public enum ApplyMode {
  HANDLECOLLISIONS,
  INSERTMISSINGUPDATES,
  OVERRIDEDUPS,
  INSERTALLRECORDS,
  INSERTUPDATES,
  INSERTDELETES,
  UPDATEDELETES,
  UPDATEINSERTS,
  GETUPDATEBEFORES,
  ALLOWDUPTARGETMAP,
  TRIMSPACES,
  TRIMVARSPACES,
  SPACESTONULL,
  EXCEPTIONSONLY;

  /** Those by which text loses blanks. */
  public static final Set<ApplyMode> TRIMMING = Set.of(TRIMSPACES, TRIMVARSPACES, SPACESTONULL);

  /** The parameter that turns it off. */
  public String opposite() {
    return this == GETUPDATEBEFORES ? "IGNOREUPDATEBEFORES" : "NO" + name();
  }
}
