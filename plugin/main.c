#include <stdio.h>

int main(void)
{
	puts("kubectl-sveltos " SV_VERSION);
	return 0;
}
