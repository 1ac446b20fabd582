#include "certificates.h"

#include "check.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

static X509 *draft(const char *subject, EVP_PKEY *key, int days, int extension, const char *value) {
    X509 *made = X509_new();
    X509_EXTENSION *added = X509V3_EXT_conf_nid(NULL, NULL, extension, value);
    assert_true(X509_set_version(made, X509_VERSION_3) && X509_set_pubkey(made, key) &&
                X509_add_ext(made, added, -1) &&
                X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC,
                                           (const unsigned char *)subject, -1, -1, 0) &&
                X509_time_adj_ex(X509_getm_notBefore(made), -10, 0, NULL) &&
                X509_time_adj_ex(X509_getm_notAfter(made), days, 0, NULL));
    X509_EXTENSION_free(added);
    return made;
}

static void sign(X509 *certificate, const X509 *issuer, EVP_PKEY *key) {
    assert_true(X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) &&
                X509_sign(certificate, key, EVP_sha256()));
}

// Saves the one or the other.
static scratch save(const X509 *certificate, const EVP_PKEY *key) {
    BIO *text = BIO_new(BIO_s_mem());
    assert_true(certificate ? PEM_write_bio_X509(text, certificate)
                            : PEM_write_bio_PrivateKey(text, key, NULL, NULL, 0, NULL, NULL));
    char *bytes;
    long size = BIO_get_mem_data(text, &bytes);
    scratch file = scratch_create_bytes("test.pem", bytes, (size_t)size);
    BIO_free(text);
    return file;
}

certificates certificates_create(const char *names, int days) {
    EVP_PKEY *authority_key = EVP_EC_gen("P-256"), *key = EVP_EC_gen("P-256");
    X509 *authority =
        draft("A test's authority", authority_key, 10, NID_basic_constraints, "critical,CA:TRUE");
    X509 *server = draft("A test's server", key, days, NID_subject_alt_name, names);
    sign(authority, authority, authority_key);
    sign(server, authority, authority_key);
    certificates files = {
        .authority = save(authority, NULL), .certificate = save(server, NULL), .key = save(NULL, key)};
    X509_free(authority);
    X509_free(server);
    EVP_PKEY_free(authority_key);
    EVP_PKEY_free(key);
    return files;
}

void certificates_remove(const certificates *files) {
    scratch_remove(&files->authority);
    scratch_remove(&files->certificate);
    scratch_remove(&files->key);
}
