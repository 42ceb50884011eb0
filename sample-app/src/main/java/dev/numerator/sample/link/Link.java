package dev.numerator.sample.link;

import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The whole state of a link at one version. Of two states of a code, the higher version is the truth. */
record Link(
        String code, String account, String domain, Instant createdAt, long version, boolean deleted, Content content) {

    private static final Pattern CODE = Pattern.compile("[0-9A-Za-z]{1,16}");

    /** Checked before any query: MySQL ignores trailing spaces, and fails on text outside a column's character set. */
    static boolean isCode(String text) {
        return CODE.matcher(text).matches();
    }

    boolean redirectsAt(Instant now) {
        Instant expiry = content.expiresAt();
        return !deleted && (expiry == null || now.isBefore(expiry));
    }

    /** The part that an edit replaces. */
    record Content(
            long groupId,
            String url,
            String urlDigest,
            String title,
            @Nullable Instant expiresAt) {

        /** A tombstone keeps nothing that the owner typed. */
        static final Content ERASED = new Content(Groups.DEFAULT, "", "", "", null);
    }
}
