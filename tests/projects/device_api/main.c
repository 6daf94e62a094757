int plain(void);
int checks(void);

int main(void) {
  return plain() + checks();
}
