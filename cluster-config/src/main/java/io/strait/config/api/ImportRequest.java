package io.strait.config.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Files to store, each under its path on the client.
 *
 * @param connection what a login that names no database means in them
 * @param environment the client's ORACLE_SID or TWO_TASK, for such a file that has no connection
 *     yet
 * @param origin the machine and the folder that they come from; null for an edit of stored files
 * @param replaces whether they may take the place of files that came from another origin
 * @param named the one file that the user has asked for, which may do so in any case
 */
public record ImportRequest(
    List<Reply.ParamFile> files,
    @Nullable String connection,
    @Nullable String environment,
    @Nullable String origin,
    @Nullable Boolean replaces,
    @Nullable String named) {}
