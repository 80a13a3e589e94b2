package io.lakeport.tsql.error.server;

import static io.lakeport.tsql.error.ErrorCode.Reach.BATCH;

import io.lakeport.tsql.error.ErrorCode;

/** Why an access token does not sign its bearer in. No message holds any part of the token. */
public enum SignInError implements ErrorCode {
    NO_ISSUER("This server has no identity provider. Give a user and password."),
    ISSUER_UNAVAILABLE("The identity provider's keys cannot be fetched now. The server's log says why."),
    NO_TOKEN("The identity provider gave no token. The server's log says why."),
    NOT_SIGNED("The token is not one that this server's identity provider has signed."),
    OTHER_ISSUER("The token comes from another issuer."),
    OTHER_AUDIENCE("The token is meant for another audience."),
    NOT_CURRENT("The token has expired, is not valid yet, or has no expiry."),
    NO_SUBJECT("The token does not say whom it stands for."),
    UNFIT_NAME("The token's name starts or ends with a space, holds a control character, or exceeds 128 characters."),
    GROUPS_OVERFLOWED("The token leaves out its groups, as there are too many. In the app"
            + " registration, limit the groups claim to the groups that are assigned to the application."),
    PERHAPS_DISABLED("The token does not show whether its bearer is in a group whose login is disabled. Have the issuer"
            + " add the groups claim, and create the group's login WITH OBJECT_ID."),
    NAME_TAKEN("The token's name belongs to another principal. An administrator can drop or rename that one."),
    NO_PRINCIPAL(
            "No enabled login or user stands for the token's bearer or for one of their groups. One that was created by name needs that name in the"
                    + " token's upn, unique_name or verified email, or in the claim that oidc.nameClaim names.");

    private final Definition definition;

    SignInError(String reason) {
        definition =
                new Definition(18456, 14, BATCH, "Login failed for user '<token-identified principal>'. " + reason);
    }

    @Override
    public Definition definition() {
        return definition;
    }
}
